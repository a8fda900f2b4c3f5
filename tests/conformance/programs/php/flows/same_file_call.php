<?php

take('fixed', source());

function take($first, $second)
{
    sink($first); // safe
    sink($second); // flow
}
